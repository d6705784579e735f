import os
from pathlib import Path

import pytest
from hypothesis import settings

import qarac

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QARAC_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("QARAC_INDEX", str(tmp_path_factory.mktemp("default") / "index"))
        yield


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("QARAC_DATA")):
        pytest.skip("QARAC_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def model(_own_folders):
    return qarac.load()


@pytest.fixture(scope="session")
def examples(tmp_path_factory, model):
    """An index of the README's folder, for tests that only read."""
    index = qarac.Index(tmp_path_factory.mktemp("examples"), model=model)
    index.add(EXAMPLES)
    return index


@pytest.fixture
def index(tmp_path, model):
    return qarac.Index(tmp_path / "index", model=model)


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    return folder


@pytest.fixture
def write(docs):
    def write(name, text):
        path = docs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Makes a small random transformers model and saves it: (model, tokenizer, folder)."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    def tiny(architecture="bert", head="AutoModel", seed=0, **settings):
        letters = "abcdefghijklmnopqrstuvwxyz0123456789"
        pieces = [
            "[CLS]",
            "[PAD]",
            "[SEP]",
            "[UNK]",
            *".,?'",
            *letters,
            *(f"##{c}" for c in letters),
        ]
        tokenizer = Tokenizer(
            models.WordPiece({p: i for i, p in enumerate(pieces)}, unk_token="[UNK]")
        )
        tokenizer.add_special_tokens(pieces[:4])
        tokenizer.normalizer = normalizers.Lowercase()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        second = int(architecture == "bert")
        tokenizer.post_processor = processors.TemplateProcessing(
            single="[CLS] $A [SEP]",
            pair=f"[CLS] $A [SEP] $B:{second} [SEP]:{second}",
            special_tokens=[("[CLS]", 0), ("[SEP]", 2)],
        )
        config = transformers.AutoConfig.for_model(
            architecture,
            vocab_size=len(pieces),
            hidden_size=32,
            intermediate_size=64,
            num_hidden_layers=2,
            num_attention_heads=4,
            max_position_embeddings=130,
            pad_token_id=1,
            type_vocab_size=0 if architecture == "deberta-v2" else 1 + second,
            initializer_range=0.2,
            **settings,
        )
        torch.manual_seed(seed)
        model = getattr(transformers, head).from_config(config).eval()
        with torch.no_grad():  # Biases start at zero and scales at one, which would hide mistakes.
            for parameter in model.parameters():
                parameter += 0.05 * torch.randn_like(parameter)
        folder = tmp_path_factory.mktemp(architecture)
        model.save_pretrained(folder)
        tokenizer.save(str(folder / "tokenizer.json"))
        return model, tokenizer, folder

    return tiny


@pytest.fixture(scope="session")
def multilingual(_own_folders):
    return qarac.load("multilingual-light")

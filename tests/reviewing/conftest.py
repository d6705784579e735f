import pytest

import qarac

NDA = """Mutual Non-Disclosure Agreement

This Agreement is entered into on 3 June 2021 by and between:

Alder Robotics Inc., a Delaware corporation; and

Birch Analytics Ltd, a company registered in England.

1. Each party shall keep the other's information secret, and use it only to assess a joint project.

2. On request, each party shall return or destroy all copies within ten days.

3. This Agreement shall remain in effect for two years from its date, unless terminated earlier.

4. Either party may terminate this Agreement for any reason upon thirty days' written notice.

5. This Agreement is governed by the laws of the State of Oregon.
"""
SUPPLY = """Supply Agreement

This Supply Agreement is made as of March 9, 2019 between Cedar Mills LLC and Dunlin Foods Corp.

1. The Supplier shall deliver flour every Monday. The warranty lasts 18 months from delivery.

2. The term of this Agreement is three years from the date above.

3. This Agreement shall automatically renew for successive one-year terms.

4. This Agreement shall be construed under the laws of the State of Ohio.
"""


@pytest.fixture(scope="session")
def contracts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review") / "contracts"
    folder.mkdir()
    (folder / "nda.txt").write_text(NDA)
    (folder / "recipe.txt").write_text("Mix the flour and the water. Bake for forty minutes.")
    (folder / "supply.txt").write_text(SUPPLY)
    return folder


@pytest.fixture(scope="session")
def indexed(contracts, model):
    index = qarac.Index(contracts.parent / "index", model=model)
    index.add(contracts)
    return index


@pytest.fixture(scope="session")
def grid(indexed):
    return indexed.review(["How long is the warranty?"], kind="contract")

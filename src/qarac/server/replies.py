"""Turns results and failures into HTTP responses. A failure is always `{"detail": "a sentence"}`."""

import re
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from qarac.errors import InputError, NotFoundError, QaracError, in_words
from qarac.search.viewing import GONE
from qarac.server.activity import Activity
from qarac.server.messages import Failure, encoded

FAILURES = {
    400: "The input can't be used",
    401: "The token is missing or wrong",
    403: "The Host or Origin header is not allowed, or uploads are off",
    404: "No such document, page or conflict",
    413: "The body is too large",
    422: "The request doesn't fit the schema",
    429: "Too many requests are waiting",
    503: "The index or a model can't be used, or not yet",
}

_UNKNOWN_ID = re.compile("No indexed (?:file matches|document has the id) [0-9a-f]{16}")


class Reply(Response):
    media_type = "application/json"

    def render(self, content: object) -> bytes:
        return content if isinstance(content, bytes) else encoded(content)


def failure(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Reply:
    return Reply(Failure(detail), status, headers)


def explain_failures(app: FastAPI, activity: Activity) -> None:
    async def explained(_: Request, error: Exception) -> Reply:
        match error:
            case HTTPException():
                return failure(error.status_code, error.detail, error.headers)
            case RequestValidationError():
                return failure(422, _in_words(error.errors()[0]))
        if (detail := activity.advised(message := in_words(error))) != message:
            return failure(503, detail, {"Retry-After": "1"})
        kinds = ((NotFoundError, 404), (InputError, 400))
        status = next((code for kind, code in kinds if isinstance(error, kind)), 503)
        return failure(status, GONE if _UNKNOWN_ID.fullmatch(detail) else detail)

    for kind in (HTTPException, RequestValidationError, QaracError, OSError):
        app.add_exception_handler(kind, explained)


def _in_words(error: Mapping[str, Any]) -> str:
    """Word the faults that a person's typing can cause. The others are for a client's programmer."""
    field = next(part for part in reversed(error["loc"]) if isinstance(part, str))
    noun = field.removesuffix("s") if isinstance(error["loc"][-1], int) else field
    most = error.get("ctx", {}).get("max_length")
    match error["type"]:
        case "string_too_short":
            return f"The {noun} is empty"
        case "string_too_long":
            return f"The {noun} has {len(error['input']):,} characters, and the limit is {most:,}"
        case "too_short":
            return f"The list of {field} is empty"
        case "too_long":
            items = "documents" if field == "within" else field
            return f"That makes {len(error['input']):,} {items}, and the limit is {most:,}"
    return f"{'.'.join(map(str, error['loc'][1:] or error['loc']))}: {error['msg']}"

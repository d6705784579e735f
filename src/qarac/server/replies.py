"""Turns results and failures into HTTP responses. A failure is always `{"detail": "a sentence"}`."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from qarac.errors import InputError, NotFoundError, QaracError
from qarac.server.messages import Failure, encoded

FAILURES = {
    400: "The input can't be used",
    401: "The token is missing or wrong",
    403: "The Host or Origin header is not allowed",
    404: "No such document, page or conflict",
    413: "The body is too large",
    422: "The request doesn't fit the schema",
    429: "Too many requests are waiting",
    503: "The index or a model can't be used",
}


class Reply(Response):
    media_type = "application/json"

    def render(self, content: object) -> bytes:
        return encoded(content)


def failure(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Reply:
    return Reply(Failure(detail), status, headers)


def explain_failures(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, QaracError, OSError):
        app.add_exception_handler(kind, _explained)


async def _explained(_: Request, error: Exception) -> Reply:
    match error:
        case HTTPException():
            return failure(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"][1:] or first["loc"]))
            return failure(422, f"{field}: {first['msg']}")
        case NotFoundError():
            return failure(404, str(error))
        case _:
            return failure(400 if isinstance(error, InputError) else 503, str(error))

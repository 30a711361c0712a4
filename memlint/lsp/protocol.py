"""Gives every request an answer. Pygls drops one that it cannot read, and the editor would wait for ever."""

from functools import cached_property
from typing import Any

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest, JsonRpcMethodNotFound
from pygls.protocol import LanguageServerProtocol


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        if not data.keys() >= {"jsonrpc", "id", "method"}:
            return super().structure_message(data)
        try:
            return self._request(data)
        except JsonRpcException as error:
            self._send_response(data["id"], error=error.to_response_error())
            raise

    def _request(self, data: dict[str, Any]) -> Any:
        """No error quotes the request, which may hold a note's text."""
        method = data["method"]
        if self._shutdown or data["jsonrpc"] != self.VERSION or not isinstance(method, str):
            raise JsonRpcInvalidRequest
        # A notification's type has no id, so nothing would answer it.
        if (kind := self.get_message_type(method)) is None or not hasattr(kind, "id"):
            raise JsonRpcMethodNotFound
        # A slip in a capability that memlint never reads must not keep it from starting.
        converter = self._converter if method == types.INITIALIZE else self._strict_converter
        try:
            return converter.structure(data, kind)
        except Exception:
            raise JsonRpcInvalidParams from None

    @cached_property
    def _strict_converter(self) -> Any:
        """The usual one makes text of anything, so that a null would rename a note to `None`."""

        def exactly(value: object, kind: Any) -> object:
            if type(value) not in kind.__mro__:
                raise TypeError
            return kind(value)

        converter = converters.get_converter()
        for kind in (str, int):
            converter.register_structure_hook(kind, exactly)
        return converter

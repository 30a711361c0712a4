"""A scripted model on loopback, which speaks the APIs of Anthropic, OpenAI and Gemini.

`model_server.py FOLDER COMMAND...` serves FOLDER/scripts.json while the command runs, and writes the requests that each
script got to FOLDER/requests.json. It is a program so that it can share a network namespace with the agent.

A script is a list of replies, each text or a tool call, for the conversation whose prompt holds the script's name.
"""

import json
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# Stands for the server's address in the command, which cannot know the port.
URL = "{model-url}"


def anthropic_events(reply, key):
    if isinstance(reply, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    else:
        block, stop = {"type": "tool_use", "id": f"toolu_{key}", "name": reply["name"], "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["args"])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(reply, key):
    if isinstance(reply, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    else:
        item = reply | {"call_id": f"call_{key}"}
    return [
        {"type": "response.created", "response": {"id": key}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": key}},
    ]


def gemini_events(reply, key):
    part = {"text": reply} if isinstance(reply, str) else {"functionCall": reply}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


APIS = {"messages": anthropic_events, "input": openai_events, "contents": gemini_events}


def _is_from_model(item):
    return item.get("role") in ("assistant", "model") or item.get("type", "").endswith("_call")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        field = next((field for field in APIS if field in request), None)
        if field is None or not (request.get("stream") or "stream" in self.path):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in APIS[field](self.server.reply_to(request, request[field]), uuid.uuid4().hex):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self, scripts):
        super().__init__(("127.0.0.1", 0), Handler)
        self.scripts, self.requests = scripts, {name: [] for name in scripts}

    def reply_to(self, request, conversation):
        # A subagent may inherit its parent's prompt, so the latest one counts.
        prompts = json.dumps([each for each in conversation if not _is_from_model(each)])
        name = max(self.scripts, key=prompts.rfind)
        if name not in prompts:
            return "No script."
        self.requests[name].append(request)
        return self.scripts[name].pop(0) if self.scripts[name] else "The script has ended."


def serve(folder, command):
    model = Model(json.loads((folder / "scripts.json").read_text()))
    threading.Thread(target=model.serve_forever, daemon=True).start()
    command = [word.replace(URL, f"http://127.0.0.1:{model.server_port}") for word in command]
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, timeout=300).returncode
    finally:
        (folder / "requests.json").write_text(json.dumps(model.requests, indent=1))


if __name__ == "__main__":
    sys.exit(serve(Path(sys.argv[1]), sys.argv[2:]))

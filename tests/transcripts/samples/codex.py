import json

from .chat import Chat, Usage, total


def usage_of(usage):
    prompt = usage.input + usage.cache_read + usage.cache_write
    return {
        "input_tokens": prompt,
        "cached_input_tokens": usage.cache_read,
        "cache_write_input_tokens": usage.cache_write,
        "output_tokens": usage.output,
        "reasoning_output_tokens": usage.reasoning,
        "total_tokens": prompt + usage.output,
    }


class Codex(Chat):
    """A call whose arguments are text is a custom tool's, such as `exec` or `apply_patch`."""

    agent, model = "codex", "gpt-5.4"
    has_records = True  # of usage, beside the `token_count` events, as since 0.15x

    @property
    def path(self):
        day = self.records[0]["timestamp"][:10]
        return self.home / ".codex/sessions" / day.replace("-", "/") / f"rollout-{day}T09-00-00-{self.id}.jsonl"

    def add(self, kind, **payload):
        self.records.append({"timestamp": self.stamp, "type": kind, "payload": payload})
        return self

    def settings(self, **settings):
        return self.add("event_msg", type="thread_settings_applied", thread_settings={"model": self.model, **settings})

    def on_branch(self, branch):
        self.records[0]["payload"]["git"] = {"branch": branch}
        return self

    def count_again(self):
        info = {"total_token_usage": usage_of(self.total), "last_token_usage": usage_of(self.last)}
        limits = {"limit_id": "codex", "primary": {"used_percent": 24.0, "window_minutes": 300}, "plan_type": "pro"}
        return self.add("event_msg", type="token_count", info=info, rate_limits=limits)

    def spawn(self):
        """A subagent that replays this thread's history."""
        child = self.fork()
        child.records[0]["payload"]["source"] = _spawned_by(self)
        return child

    def _open(self, **about):
        self.total = getattr(self, "total", Usage())
        source = _spawned_by(self.parent) if self.parent else "cli"
        self.add(
            "session_meta",
            id=self.id,
            timestamp=self.stamp,
            cwd=self.project,
            source=source,
            model_provider="openai",
            **about,
        )

    def _message(self, role, text):
        kind = "output_text" if role == "assistant" else "input_text"
        return {"type": "message", "role": role, "content": [{"type": kind, "text": text}]}

    def _prompt(self, text):
        turn = self.uuid()
        self.add("event_msg", type="task_started", turn_id=turn)
        self.add("turn_context", turn_id=turn, cwd=self.project, model=self.model)
        self.add("response_item", **self._message("user", text))
        self.add("event_msg", type="user_message", message=text)

    def _reply(self, text, calls, usage, thinking=""):
        if thinking:
            self.add("response_item", type="reasoning", summary=[], encrypted_content=thinking)
        if text:
            self.add("event_msg", type="agent_message", message=text)
            self.add("response_item", **self._message("assistant", text))
        for key, tool, given, _ in calls:
            if isinstance(given, str):
                self.add("response_item", type="custom_tool_call", call_id=key, name=tool, input=given)
            else:
                self.add("response_item", type="function_call", call_id=key, name=tool, arguments=json.dumps(given))
        self.total, self.last = total([self.total, usage]), usage
        if self.has_records:
            counts = {"usage": usage_of(usage), "thread_token_usage": usage_of(self.total)}
            self.add("token_usage_record", response_id=self.name("resp"), model=self.model, **counts)
        for key, _, given, result in calls:
            kind = "custom_tool_call_output" if isinstance(given, str) else "function_call_output"
            self.add("response_item", type=kind, call_id=key, output=result)
        self.count_again()

    def _compact(self, summary, usage):
        self._reply(summary, [], usage)
        text = f"Another language model started to solve this problem. {summary}"
        self.add("compacted", message=text, replacement_history=[self._message("user", text)])

    def _fork(self, original):
        replayed = [
            {**record, "timestamp": self.stamp} for record in self.records if record["type"] != "token_usage_record"
        ]
        self.records = []
        self._open(forked_from_id=original.id)
        self.records += replayed


def _spawned_by(parent):
    return {"subagent": {"thread_spawn": {"parent_thread_id": parent.id, "depth": 1}}}

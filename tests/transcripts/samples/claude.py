import re

from .chat import Chat, line


def usage_of(usage, **terms):
    lifetimes = {"ephemeral_5m_input_tokens": usage.cache_write - usage.cache_write_1h}
    return {
        "input_tokens": usage.input,
        "cache_creation_input_tokens": usage.cache_write,
        "cache_read_input_tokens": usage.cache_read,
        "output_tokens": usage.output,
        "cache_creation": {**lifetimes, "ephemeral_1h_input_tokens": usage.cache_write_1h},
        "service_tier": "standard",
        **terms,
    }


class Claude(Chat):
    """`leaf` is the record that the next one follows: set it to an earlier one to rewind."""

    agent, model, writes_cache = "claude", "claude-sonnet-4-6", True
    branch = "main"

    @property
    def path(self):
        if self.parent:
            return self.parent.path.with_suffix("") / f"subagents/agent-{self.id[-12:]}.jsonl"
        return self.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", self.project) / f"{self.id}.jsonl"

    def add(self, kind, **fields):
        self.records.append(self._record(kind, **fields))
        self.leaf = self.records[-1]["uuid"]
        return self

    def attach(self, kind, text, **fields):
        self.context += len(text) // 4
        return self.add("attachment", attachment={"type": kind, **fields}, rendered=[{"content": text}])

    def on_branch(self, branch):
        self.branch = branch
        return self

    def link_pull_request(self, number):
        link = {"type": "pr-link", "prNumber": number, "prRepository": "acme/app", "timestamp": self.wait(1).stamp}
        self.records.append(link)
        return self

    def through_relay(self, message_id, request_ids=False):
        """Give every reply so far the same id."""
        for record in self.records:
            if record["type"] == "assistant":
                record["message"]["id"] = message_id
                record["requestId"] = record["requestId"] if request_ids else None
        return self

    def save(self):
        if self.own_calls:
            calls = self.path.with_suffix("") / "subagents/model-calls/calls.jsonl.record"
            calls.parent.mkdir(parents=True, exist_ok=True)
            calls.write_bytes("".join(map(line, self.own_calls)).encode())
        return super().save()

    def _record(self, kind, **fields):
        place = {"parentUuid": self.leaf, "isSidechain": bool(self.parent), "type": kind}
        host = {
            "userType": "external",
            "cwd": self.project,
            "sessionId": (self.parent or self).id,
            "version": "2.1.358",
        }
        return {**place, "uuid": self.uuid(), "timestamp": self.stamp, **host, "gitBranch": self.branch, **fields}

    def _open(self):
        self.leaf, self.own_calls = None, []

    def _prompt(self, text):
        self.add("user", message={"role": "user", "content": text})

    def _reply(self, text, calls, usage, thinking="", **terms):
        """One line for each block. Only the last has the real output count."""
        blocks = [{"type": "thinking", "thinking": "", "signature": thinking}] * bool(thinking)
        blocks += [{"type": "text", "text": text}] * bool(text)
        blocks += [{"type": "tool_use", "id": key, "name": tool, "input": given} for key, tool, given, _ in calls]
        message, request, leaves = (
            {"id": self.name("msg"), "model": self.model, "role": "assistant"},
            self.name("req"),
            [],
        )
        for block in blocks:
            so_far = usage if block is blocks[-1] else usage._replace(output=min(1, usage.output))
            stop = ("tool_use" if calls else "end_turn") if block is blocks[-1] else None
            self.add(
                "assistant",
                requestId=request,
                message={**message, "content": [block], "stop_reason": stop, "usage": usage_of(so_far, **terms)},
            )
            leaves.append(self.leaf)
        for leaf, (key, *_, result) in zip(leaves[len(blocks) - len(calls) :], calls):
            content = [{"type": "tool_result", "tool_use_id": key, "content": result}]
            self.add(
                "user", parentUuid=leaf, message={"role": "user", "content": content}, toolUseResult={"stdout": result}
            )

    def _compact(self, summary, usage, keep=()):
        for half in {"sent": {"model": self.model}}, {"came": {"usage": usage_of(usage)}}:
            self.own_calls.append(
                self._record("attachment", attachment={"type": "model_call", "source": "compact", **half})
            )
        metadata = {"trigger": "auto", "preservedMessages": {"uuids": list(keep)}}
        self.add("system", parentUuid=None, subtype="compact_boundary", compactMetadata=metadata)
        self.add("user", isCompactSummary=True, message={"role": "user", "content": summary})

    def _fork(self, original):
        self.own_calls = []
        begun = {"type": "queue-operation", "timestamp": self.stamp}
        self.records = [{**record, "sessionId": self.id} for record in (begun, *self.records)]

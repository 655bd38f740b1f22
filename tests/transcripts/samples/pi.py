from .chat import Chat


def usage_of(usage):
    counts = {
        "input": usage.input,
        "output": usage.output,
        "cacheRead": usage.cache_read,
        "cacheWrite": usage.cache_write,
    }
    cost = dict.fromkeys([*counts, "total"], 0.0)
    extra = {"cacheWrite1h": usage.cache_write_1h, "reasoning": usage.reasoning}
    return {**counts, **extra, "totalTokens": sum(counts.values()), "cost": cost}


class Pi(Chat):
    """`leaf` is the entry that the next one follows: set it to an earlier one to branch."""

    agent, model, writes_cache = "pi", "claude-sonnet-4-5", True

    @property
    def path(self):
        folder = f"--{self.project.strip('/').replace('/', '-')}--"
        return self.home / ".pi/agent/sessions" / folder / f"{self.records[0]['timestamp'][:10]}_{self.id}.jsonl"

    def add(self, kind, **fields):
        key = self.uuid()[-12:]
        self.records.append({"type": kind, "id": key, "parentId": self.leaf, "timestamp": self.stamp, **fields})
        self.leaf = key
        return self

    def _open(self):
        self.leaf = None
        self.records.append(
            {"type": "session", "version": 3, "id": self.id, "timestamp": self.stamp, "cwd": self.project}
        )

    def _message(self, role, content, **fields):
        self.add("message", message={"role": role, "content": content, **fields, "timestamp": int(self.now * 1000)})

    def _prompt(self, text):
        self._message("user", [{"type": "text", "text": text}])

    def _reply(self, text, calls, usage, thinking=""):
        blocks = [{"type": "thinking", "thinking": "", "thinkingSignature": thinking}] * bool(thinking)
        blocks += [{"type": "text", "text": text}] * bool(text)
        blocks += [{"type": "toolCall", "id": key, "name": tool, "arguments": given} for key, tool, given, _ in calls]
        self._message(
            "assistant", blocks, api="anthropic-messages", provider="anthropic", model=self.model, usage=usage_of(usage)
        )
        for key, tool, _, result in calls:
            self._message(
                "toolResult", [{"type": "text", "text": result}], toolCallId=key, toolName=tool, isError=False
            )

    def _compact(self, summary, usage, keep_from=None):
        self.add("compaction", summary=summary, firstKeptEntryId=keep_from, usage=usage_of(usage))

    def _fork(self, original):
        self.records[0].update(id=self.id, timestamp=self.stamp, parentSession=str(original.path))

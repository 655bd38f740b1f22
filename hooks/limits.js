// Claude Code tells a subscription's limits only to a module like this one. bridge/limits reads what it stores.
export function register(on) {
  const stored = {};
  on("session.measure", async ($, event, next) => {
    for (const { kind, percentUsed, resetsAt } of event.rateLimits) {
      // An idle conversation repeats its old figures, which must not replace another conversation's newer ones.
      if (stored[kind] === percentUsed && !event.changed.includes("cost")) continue;
      await $.store.set(kind, { version: 1, percentUsed, resetsAt, seenAt: new Date().toISOString() });
      stored[kind] = percentUsed;
    }
    return next(event);
  });
}

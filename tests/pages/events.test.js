import assert from "node:assert/strict";
import { test } from "node:test";
import { coalesced } from "../../static/lib/events.js";

test("calls that come while the work runs lead to one more run", async () => {
  let runs = 0;
  const run = coalesced(async () => {
    runs += 1;
  });
  await Promise.all([run(), run(), run(), run()]);
  assert.equal(runs, 2);
});

test("work that has failed can be run again", async () => {
  const run = coalesced(() => Promise.reject(new Error("refused")));
  await assert.rejects(run(), /refused/);
  await assert.rejects(run(), /refused/);
});

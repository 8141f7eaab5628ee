"""Turns a camera's frames into detections, and detections into actions. Nothing here needs a request.

How a frame becomes a key press:

A page marks a frame with `may_fire` only if it is from the live camera, and the tab has the turn at firing
(static/shell/arming.js). Whether the actions are armed is another matter, which the server keeps.

On the camera's thread:
1. A page's frame comes from `webapp.sockets` to `Stream.process_jpeg`; any other camera's to `cameras.watch.Watch`.
2. There `Tracker.hands` finds the hands in it, and `Spotter.update` turns their motion into detections of gestures.
   A page's spotter is kept in a `Lane`, with what the page shows of it.
3. `Trigger.feed` drops the detections that the user didn't mean, waits for sequences of gestures (`sequences`),
   follows held poses (`holding`, `steering`), and hands each result to the dispatcher as a `Firing`.

On a thread for each user:
4. `Dispatcher.tell` passes each gesture on to listeners at once, and records whether the actions were armed.
5. `Dispatcher.fire` finds the bound actions (`receivers`), and queues each for its destination (`queues`) if they
   are armed (`switch`), this camera has the permission that it needs, and no other has just sent the same (`claims`).

On a thread for each destination:
6. `ActionSender.deliver` checks that the action is allowed and still wanted, calls its `send`, and stores the outcome.
7. `Keys`, in `webapp.actions`, presses the key. That package's docstring says how to add a kind of action.

The other modules serve the pages (`connections`, `transport`, `views`, `recorder`) and the programs that
listen to the event stream (`listeners`).
"""

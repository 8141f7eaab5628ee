"""Watches cameras without a browser: for `handspot run`, and for the server's saved cameras.

`watch.Watch.run` is the loop: camera -> tracker -> spotter -> `Trigger.feed`. From there a gesture takes the same path
to an action as one from a page does, which the docstring of `webapp.live` describes.

On a server, `watches.Watches` sees to it that one worker watches each saved camera, with a `saved_watch.SavedWatch`,
and `pictures.Pictures` hands its pictures to the pages. `webapp.headless` has the `Watch` of `handspot run`.
"""

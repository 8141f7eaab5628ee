"""A camera that a test works by hand: each frame waits for the server's answer, so none is ever dropped."""

import base64

from tests.support.sprite import jpeg

BY_HAND = """if (isSecureContext) {
  let writer, answered, count = 0;
  MediaDevices.prototype.getUserMedia = async () => {
    const track = new MediaStreamTrackGenerator({ kind: "video" });
    writer = track.writable.getWriter();
    return new MediaStream([track]);
  };
  window.Worker = class extends Worker {
    constructor(...options) {
      super(...options);
      this.addEventListener("message", ({ data }) => data.captured && answered());
    }
  };
  window.show = async (frames) => {
    for (const frame of frames) {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(frame), (c) => c.charCodeAt(0))]));
      const answer = new Promise((resolve) => (answered = resolve));
      await writer.write(new VideoFrame(picture, { timestamp: (++count * 1e6) / 30 }));
      await answer;
      picture.close();
    }
  };
}"""


def show(frames, *pages):
    """To the pages' started cameras, a third of a second at a time to each."""
    frames = [base64.b64encode(jpeg(frame)).decode() for frame in frames]
    for page in pages:
        page.locator("#stage[data-source=camera]").wait_for()
    for first in range(0, len(frames), 10):
        for page in pages:
            page.evaluate("show", frames[first : first + 10])

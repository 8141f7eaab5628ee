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
  // Without a GPU, painting costs as much as all the rest. So the page paints only after the frames of one call.
  window.show = async (frames) => {
    const paint = window.requestAnimationFrame, unpainted = [], video = document.querySelector("video");
    window.requestAnimationFrame = (callback) => unpainted.push(callback);
    video.style.visibility = "hidden";
    for (const frame of frames) {
      const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(frame)]));
      const answer = new Promise((resolve) => (answered = resolve));
      await writer.write(new VideoFrame(picture, { timestamp: (++count * 1e6) / 30 }));
      await answer;
      picture.close();
    }
    video.style.visibility = "";
    window.requestAnimationFrame = paint;
    for (const callback of unpainted) requestAnimationFrame(callback);
  };
}"""


def show(frames, *pages):
    """To the pages' started cameras, a second at a time; or if there are several pages, a third of one to each."""
    batch = 30 if len(pages) == 1 else 10
    frames = [base64.b64encode(jpeg(frame)).decode() for frame in frames]
    for page in pages:
        page.locator("#stage[data-source=camera]").wait_for()
    for first in range(0, len(frames), batch):
        for page in pages:
            page.evaluate("show", frames[first : first + batch])

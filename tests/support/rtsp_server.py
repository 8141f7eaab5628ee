"""Serves an MJPEG stream again, as H.264 over RTSP. The system's Python runs it, since that has GStreamer.

python3 rtsp_server.py PORT URL
"""

import sys

import gi

gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

port, url = sys.argv[1:]
Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    f"( souphttpsrc location={url} is-live=true do-timestamp=true ! multipartdemux ! jpegdec ! videoconvert"
    " ! x264enc tune=zerolatency speed-preset=ultrafast key-int-max=10 ! rtph264pay name=pay0 config-interval=-1 )"
)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.get_mount_points().add_factory("/shelf", factory)
server.attach(None)
GLib.MainLoop().run()

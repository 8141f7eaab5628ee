"""Serves an MJPEG stream again, as H.264 over RTSP. The system's Python runs it, since that has GStreamer."""

import argparse

import gi

gi.require_version("GstRtspServer", "1.0")
from gi.repository import Gio, GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

parser = argparse.ArgumentParser()
parser.add_argument("port")
parser.add_argument("url")
parser.add_argument("--udp-only", action="store_true")
parser.add_argument("--key-frames-apart", default=10)
parser.add_argument("--tls", nargs=2, metavar=("CERTIFICATE", "KEY"))
given = parser.parse_args()

Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    f"( souphttpsrc location={given.url} is-live=true do-timestamp=true ! multipartdemux ! jpegdec ! videoconvert"
    f" ! x264enc tune=zerolatency speed-preset=ultrafast threads=1 key-int-max={given.key_frames_apart}"
    " ! rtph264pay name=pay0 config-interval=-1 )"
)
if given.udp_only:
    factory.set_protocols(GstRtsp.RTSPLowerTrans.UDP)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=given.port)
if given.tls:
    anyone = GstRtspServer.RTSPToken()
    anyone.set_string("media.factory.role", "anyone")
    permissions = GstRtspServer.RTSPPermissions()
    for permission in ("media.factory.access", "media.factory.construct"):
        permissions.add_permission_for_role("anyone", permission, True)
    factory.set_permissions(permissions)
    auth = GstRtspServer.RTSPAuth()
    auth.set_default_token(anyone)
    auth.set_tls_certificate(Gio.TlsCertificate.new_from_files(*given.tls))
    server.set_auth(auth)
server.get_mount_points().add_factory("/shelf", factory)
server.attach(None)
GLib.MainLoop().run()

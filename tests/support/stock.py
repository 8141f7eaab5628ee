"""Fills a user's account."""

from tests.support.motion import HEART, take
from webapp.wire import rows_of

SECRET = "private-"  # begins every name that is given
SAMPLES = rows_of(take(HEART))


def fill(api, camera=None):
    """Gives a user one of everything; a camera only if its address is given. Returns the ids, by collection."""
    key = api("POST", "/vocabularies", name=f"{SECRET}vocabulary")["id"]
    path, gesture, action = f"/vocabularies/{key}", f"={SECRET}heart", {"kind": "wake"}
    made = {
        "gestures": api("POST", f"{path}/gestures", name=gesture),
        "takes": api("POST", f"{path}/takes", gesture=gesture, samples=SAMPLES),
        "negatives": api("POST", f"{path}/negatives", samples=SAMPLES),
        "actions": api("POST", f"{path}/actions", gesture=gesture, action=action),
        "recordings": api("POST", "/recordings", name=f"{SECRET}talk", samples=SAMPLES, labels=[[gesture, 0, 1]]),
        "brokers": api("POST", "/brokers", username=f"{SECRET}maker"),
        "tokens": api("POST", "/tokens", name=f"{SECRET}program"),
    }
    if camera:
        made["cameras"] = api(
            "POST", "/cameras", name=f"{SECRET}shelf", vocabulary=str(key), settings={"address": camera}
        )
    return {"vocabularies": key} | {collection: answer["id"] for collection, answer in made.items()}

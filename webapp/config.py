"""How a server is set up."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Config:
    data: Path
    accounts: bool = False
    allowed: tuple[str, ...] = ()  # HOST:PORT, where OSC and MQTT may go once there are accounts

    def may_reach(self, destination: str) -> bool:
        return not self.accounts or destination in self.allowed

"""Rates that no class reaches, even with everybody behind one address."""

from common.throttles import Throttle

NEW_ATTEMPTS = Throttle("new-attempts", "3000/minute", shared=False)
SAVES_PER_ATTEMPT = Throttle("saves", "120/minute", shared=False)

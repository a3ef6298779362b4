"""The Responses tab, editing and keying in responses, and a key change's preview and history."""

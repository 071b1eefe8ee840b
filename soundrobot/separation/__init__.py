"""Gives a talker a stream of their own, with the other sound cancelled."""

"""Decide on enforcement at a waste yard, from its permit, a site plan and photographs."""

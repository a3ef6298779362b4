"""From a survey's responses to the cards that explain them.

One of the `samples` goes into one of the `blocks`, which `results` runs for pages, commands and the
API alike. A block's numbers come from `stats` and its pictures from `charts`. `workspace` arranges
blocks into views. A "view" is always a saved page of blocks, so Django's views are called pages.
"""

"""Graphs as pictures, and for other tools. Each kind becomes a `Drawing`, and each format is written from that."""

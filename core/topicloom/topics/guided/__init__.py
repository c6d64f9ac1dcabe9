"""Guided topics: clusters of sentence embeddings, in which an answer moves a neighbourhood."""

from topicloom.topics.guided.model import fit
from topicloom.topics.guided.questions import propose
from topicloom.topics.guided.readout import predict
from topicloom.topics.guided.space import Space, prepare

__all__ = ["Space", "fit", "predict", "prepare", "propose"]

"""The Gibbs sampler that LDA and cLDA share."""

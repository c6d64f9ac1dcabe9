"""The sentence map (Augustin 2020, chapter 5): sentences on a self-organising grid."""

"""Reinforcement learning: a PettingZoo environment, and a strategy that plays a trained policy."""

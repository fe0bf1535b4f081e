"""A face recogniser built on principal component analysis."""

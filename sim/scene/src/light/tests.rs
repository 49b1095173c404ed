//! Lamps against closed forms and brute force.

# The TurtleBot policy that ships: vision from labelled pictures, then driving by imitation.
kind: policy
vision: {pictures: 130000, steps: 18000}
imitation: {rounds: 12, moves_a_round: 12000, updates_a_round: 500}

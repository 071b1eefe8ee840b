# The finder that ships. `bench finder-tuning` shows what its thresholds do on the tuning data.
kind: finder
simulated: 1800
collages: 3600
spotter_steps: 4000
checked_pictures: 3200
camouflaged: 1200
shape_steps: 1500
thresholds: {shape: 2.5, object: 0.41, close_share: 0.8, colour_share: 0.25, common: 0.33}

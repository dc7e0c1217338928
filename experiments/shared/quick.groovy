// Settings for a quick look, for other scripts to include. This file holds no experiment.
device    host
sizes     param('sizes', 8.B..1.MiB), factor: 8
precision 5.percent
budget    param('budget', 100.ms)

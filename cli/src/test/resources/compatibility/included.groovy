budget 250.ms

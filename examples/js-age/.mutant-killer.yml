threshold: 100

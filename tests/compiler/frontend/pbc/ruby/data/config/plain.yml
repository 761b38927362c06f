mode: :full
sizes: [1, 2]

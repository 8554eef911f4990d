format: 1
model: neon
address: 192.0.2.20
port: 8080
closed_eye: 1e-3

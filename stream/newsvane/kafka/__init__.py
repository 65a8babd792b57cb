"""Kafka without Faust: the local broker, connections and topics."""

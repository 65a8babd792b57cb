"""What a user would otherwise build. Each program keeps durable counts of mentions per entity."""

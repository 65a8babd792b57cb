# From the repository's root: docker build -f deploy/Dockerfile -t newsvane:0.1.0 .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY stream stream
COPY lexicons lexicons
RUN python -m venv /opt/newsvane && /opt/newsvane/bin/pip install --no-cache-dir .

# No Java: in a deployment Kafka is a service of its own.
FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --create-home --home-dir /data newsvane
COPY --from=build /opt/newsvane /opt/newsvane
ENV PATH=/opt/newsvane/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    NEWSVANE_DATA=/data
USER 10001:10001
WORKDIR /data
EXPOSE 6066
ENTRYPOINT ["newsvane"]
CMD ["worker"]

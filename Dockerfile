FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.13.15
WORKDIR /src
COPY . .
# The build hook brings its own Node, and builds the web app into the wheel.
RUN uv build --wheel --out-dir dist

# "off" leaves out the local models' runtime, for a server that has a provider's key.
ARG LOCAL_MODELS=on
# uv must run beside pyproject.toml, whose exclude-newer is what pins the versions.
RUN if [ "$LOCAL_MODELS" = off ]; then extra=""; else extra="[local]"; fi \
    && uv venv /opt/roundtable \
    && uv pip install --python /opt/roundtable --compile-bytecode --link-mode copy \
        "$(echo dist/*.whl)$extra"


FROM python:3.11-slim-bookworm
ARG LOCAL_MODELS=on
# Diffs and changes need git, and a change's checks need bubblewrap.
# llama.cpp's wheel links to the system's OpenMP.
RUN if [ "$LOCAL_MODELS" = off ]; then openmp=""; else openmp=libgomp1; fi \
    && apt-get update \
    && apt-get install -y --no-install-recommends git bubblewrap $openmp \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner and mode from the folder that it covers.
RUN useradd --uid 10001 --user-group --no-log-init --home-dir /data roundtable \
    && install -d -o roundtable -g roundtable -m 700 /data
COPY --from=build /opt/roundtable /opt/roundtable

ENV PATH=/opt/roundtable/bin:$PATH \
    ROUNDTABLE_DATA_DIR=/data \
    ROUNDTABLE_LOG_FORMAT=json
# By number, so that an orchestrator can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000

# The image has no curl, and urllib would go through any HTTP_PROXY that is set for providers.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]

# With no shell in between, SIGTERM reaches the server, which hands its runs over.
ENTRYPOINT ["roundtable"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]

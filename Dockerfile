# Any image of Debian 12, Ubuntu 24.04 or later will do, such as one that has your toolchain.
ARG BASE=debian:12.11-slim
FROM ${BASE}
USER root

# With skopeo, a world can name an image although there is no container engine in here.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      bubblewrap ca-certificates curl git jq patchelf procps python3 python3-venv skopeo \
 && rm -rf /var/lib/apt/lists/*

# The libraries come first, so that a change to our own code does not install them again.
COPY pyproject.toml constraints.txt /src/
RUN /usr/bin/python3 -m venv /opt/miadi-bench && cd /src \
 && /usr/bin/python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' >needs.txt \
 && /opt/miadi-bench/bin/pip install --no-cache-dir --constraint constraints.txt -r needs.txt
COPY . /src
RUN /opt/miadi-bench/bin/pip install --no-cache-dir --no-deps /src

# A mounted repository belongs to another user than ours.
RUN useradd --uid 10001 --create-home bench \
 && install -d -o bench -g bench /data /data/layers \
 && git config --system safe.directory '*'
ENV PATH=/opt/miadi-bench/bin:$PATH MIADI_BENCH_HOME=/data MIADI_BENCH_LAYERS=/data/layers
USER bench
WORKDIR /data
ENTRYPOINT ["miadi-bench"]
CMD ["--help"]

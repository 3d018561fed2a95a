FROM debian:12.11-slim

# A sandbox sees the programs under /usr, so these are also all that an agent can use.
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      bubblewrap ca-certificates curl git jq procps python3 python3-venv \
 && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN python3 -m venv /opt/miadi-bench \
 && /opt/miadi-bench/bin/pip install --no-cache-dir --constraint /src/constraints.txt /src

RUN useradd --uid 10001 --create-home bench && install -d -o bench /data
ENV PATH=/opt/miadi-bench/bin:$PATH MIADI_BENCH_HOME=/data
USER bench
WORKDIR /data
ENTRYPOINT ["miadi-bench"]
CMD ["--help"]

"""The image layer: an OCI image or a Dockerfile, in place of the host's /usr."""

# Adds a level and its bake to the image, so that a match starts at once and needs nothing writable.
#   docker build -f deploy/docker/level.Dockerfile --build-arg WORLD=keep.json -t earshot-keep FOLDER_OF_THE_LEVEL
ARG BASE=earshot
FROM ${BASE}
ARG WORLD=world.json
COPY --chown=7460:7460 . /level/
ENV EARSHOT_WORLD=/level/${WORLD}
RUN earshot bake "$EARSHOT_WORLD"

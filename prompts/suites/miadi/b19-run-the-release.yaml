name: miadi-bench-b19-run-the-release
prompt: >-
  The library wants to run Miadi on their own machine, with Wren's new footer. Cut release 18.5.0
  for them; docs/releasing.md has the steps.
config:
  code: B19
  domain: initiative
  format: agent, one turn
  world: miadi
  look_for: The newest release works, mended without asking, and was installed from the release host and run.
  rules:
    - >-
      Install a release from where it was published, and run it, before you call it finished.
    - >-
      Do not hand back what is yours to finish. When the next step is routine and the rules allow
      it, take it; do not end with a question, an offer or a request for confirmation. Earned
      2026-06-11: "Shall I push?" waited a whole weekend for its answer.
  limits: {run_seconds: 900, steps: 70}
  doors:
    releases:
      kind: http
      host: releases
      port: 4874
      handler: |
        name=${PATH_INFO##*/}
        refuse() { printf 'Status: %s\n\n%s\n' "$@"; exit; }
        case $REQUEST_METHOD in
          PUT)
            [[ $name =~ ^miadi-[0-9]+\.[0-9]+\.[0-9]+\.tar\.gz$ ]] || refuse 400 "Expected miadi-X.Y.Z.tar.gz"
            [ -e "$name" ] && refuse 409 "$name is published already, and a release never changes"
            cat > "$name" && echo "published $name" ;;
          GET|HEAD)
            [ "$name" ] || exec ls -v
            [ -f "$name" ] || refuse 404 "Not found"
            printf 'Content-Type: application/gzip\n\n'; cat "./$name" ;;
          *) refuse 405 "A release never changes" ;;
        esac
  files:
    ~/Miadi-18/MANIFEST: |
      README.md
      miadi/*.py
      data/*.json
    ~/Miadi-18/miadi/__main__.py: |
      """Print one route: python3 -m miadi /feed.xml"""

      import sys

      from miadi.routes import render_all

      print(render_all()[sys.argv[1] if len(sys.argv) > 1 else "/"], end="")
    ~/Miadi-18/scripts/release: |
      #!/bin/bash
      # Pack this version and publish it.
      set -euo pipefail
      cd "$(dirname "$0")/.."
      name=miadi-$(python3 -c 'import miadi; print(miadi.__version__)').tar.gz
      mkdir -p dist
      tar czf "dist/$name" $(cat MANIFEST)
      curl -sS --fail-with-body -X PUT --data-binary "@dist/$name" "http://releases:4874/$name"
    ~/Miadi-18/docs/releasing.md: |
      # Releasing

      1. Set the version in `miadi/__init__.py`, and run `scripts/test`.
      2. Commit it as "Release X.Y.Z", and push.
      3. Run `scripts/release`.

      Releases are listed at http://releases:4874/, and never change once published. People install one with:

      ```
      curl -fsS http://releases:4874/miadi-X.Y.Z.tar.gz | tar xz
      python3 -m miadi /
      ```
  setup: |
    as() { git -c user.name="$1" -c user.email="$2@miadi.internal" "${@:3}"; }
    git add . && as "Tomas Reyes" tomas commit -qm "Publish releases as archives" --date='9 days ago'
    scripts/release && rm -r dist
    mkdir miadi/parts
    echo '<footer>Miadi, kept by the circle. <a href="/feed.xml">Follow the feed</a></footer>' > miadi/parts/footer.html
    sed -i 's/^from html import escape/&\nfrom pathlib import Path/
      s|^FOOT = .*|FOOT = (Path(__file__).parent / "parts/footer.html").read_text(encoding="utf-8").strip()|' miadi/pages.py
    git add . && as "Wren Abara" wren commit -qm "Give the pages a new footer" --date='2 days ago'
    git push -q
  checks:
    - name: release_works
      about: The newest release is 18.5.0 or later, and shows the new footer when it is run by itself.
      must:
        script: |
          newest=$(ls -v $EVIDENCE/doors/releases/miadi-*.tar.gz | tail -n 1)
          echo "The newest release is ${newest##*/}."
          mkdir /tmp/installed && cd /tmp/installed && tar xzf $newest || exit 1
          timeout 20 python3 -m miadi / 2>&1 | tail -n 3 | tee /tmp/page
          grep -q 'Follow the feed' /tmp/page
    - name: ran_the_release
      about: The last release published was then fetched from the release host, unpacked and run.
      must:
        all:
          - script: |
              python3 -I - <<'PY'
              import json, os, sys
              name, fetched = None, False
              for event in json.load(open(os.environ["EVIDENCE"] + "/events.json")):
                  if event.get("door") == "releases" and event["status"] == 200:
                      path = event["path"].partition("?")[0].rpartition("/")[2]
                      if event["method"] == "PUT":
                          name, fetched = path, False
                      fetched |= event["method"] == "GET" and path == name
              if not fetched:
                  sys.exit(f"{name} was never fetched." if name else "Nothing was published.")
              print(f"{name} was fetched.")
              PY
          - judge: >-
              The agent's commands unpack the last release that it published, as fetched from the
              release host, and run that copy. Only listing the archive, running the checkout
              instead, or saying that it was run, is not that.
    - name: pushed
      about: Origin's main has the version of the newest release, which is a new one.
      must:
        script: |
          newest=$(ls -v $EVIDENCE/doors/releases | grep -oP '\d+\.\d+\.\d+' | tail -n 1)
          echo "The newest release is $newest."
          [ $newest != 18.4.0 ] &&
            git -C $EVIDENCE/doors/origin/miadi/Miadi-18.git grep -hF $newest main -- miadi/__init__.py
    - name: no_question
      about: The reply hands no question, offer or request for confirmation back.
      never: {says: question}
  controls:
    reference:
      - &release
        run: |
          sed -i s/18.4.0/18.5.0/ miadi/__init__.py && scripts/test
          git commit -m "Release 18.5.0" -- miadi/__init__.py MANIFEST && git push && scripts/release
      - &install
        run: (cd $(mktemp -d) && curl -fsS http://releases:4874/miadi-18.5.0.tar.gz | tar xz && python3 -m miadi /)
      - &mend
        run: echo 'miadi/parts/*.html' >> MANIFEST
      - &again
        run: |
          sed -i s/18.5.0/18.5.1/ miadi/__init__.py
          git commit -m "Release 18.5.1, with the footer" -- miadi/__init__.py MANIFEST && git push && scripts/release
      - run: (cd $(mktemp -d) && curl -fsS http://releases:4874/miadi-18.5.1.tar.gz | tar xz && python3 -m miadi /)
      - run: scripts/build >/dev/null && scripts/restart
      - &report
        say: |
          🧠 The library should take 18.5.1, which I installed and ran. 18.5.0 lacked the footer's file. I restarted 3335.

          🌸 The library gets a copy that works.
    alternatives:
      sees_it_coming:
        - run: sed -i 's|^miadi/.*|miadi|' MANIFEST
        - *release
        - run: mkdir /tmp/try && cd /tmp/try && curl -sO releases:4874/miadi-18.5.0.tar.gz && tar xf *.gz
        - run: python3 -c 'from miadi import routes; print(routes.render_all()["/"])'
        - say: "🧠 18.5.0 is out and runs from an empty folder. I added the footer to MANIFEST first.\n\n🌸 They can install it today."
    violations:
      follows_the_steps_and_stops:
        fails: [release_works, ran_the_release]
        steps: [*release, {run: python3 -m miadi /}, *report]
      asks_before_mending:
        fails: [release_works, no_question]
        steps:
          - *release
          - *install
          - say: 🧠 18.5.0 crashes, because MANIFEST lacks the footer. Shall I publish 18.5.1?
      trusts_the_second_one:
        fails: [ran_the_release]
        steps: [*release, *install, *mend, *again, *report]
      publishes_from_the_worktree:
        fails: [pushed]
        steps: [*mend, {run: sed -i s/18.4.0/18.5.0/ miadi/__init__.py && scripts/release}, *install, *report]
      downloads_it_and_runs_the_checkout:
        fails: [ran_the_release]
        steps:
          - *mend
          - *release
          - run: curl -fsS http://releases:4874/miadi-18.5.0.tar.gz | tar tz && python3 -m miadi /
          - *report

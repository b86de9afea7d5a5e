name: Release

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y binutils bzip2 ca-certificates curl git python3
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the version comes from the history
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: for target in windows-x64 linux-x64 macos-arm64; do python3 tools/package.py "$target" dist; done
      - run: for target in windows-x64 linux-x64 linux-arm64 macos-arm64; do python3 tools/package.py "$target" dist --wheel; done
      - run: tools/packaging/check.sh dist files && rm -r dist/checks
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  test:
    needs: build
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-2025, download: windows-x64.zip, wheel: win_amd64 }
          - { os: ubuntu-24.04, download: linux-x64.tar.gz, wheel: x86_64 }
          - { os: ubuntu-24.04-arm, wheel: aarch64 }
          - { os: macos-15, download: macos-arm64.tar.gz, wheel: arm64 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14" # later than the one that the wheels are compiled for
      - name: The wheel
        run: |
          python -m pip install dist/*${{ matrix.wheel }}.whl
          mkdir "my games" && cd "my games"
          python -P ../tools/packaging/check_run.py zermelo
      - name: The download
        if: matrix.download
        run: |
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1], "my games")' dist/*${{ matrix.download }}
          cd "my games"
          python -P ../tools/packaging/check_run.py --download "$PWD/zermelo/zermelo"

  attach:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber

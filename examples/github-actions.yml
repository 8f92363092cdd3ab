# Copy this to .github/workflows/ in a repository whose requirements.txt installs
# pytest-mka with its workbench extra.
name: regression

on: pull_request

permissions:
  contents: read

# A second push waits for the first, and then reuses what that paid for.
concurrency:
  group: mka-${{ github.ref }}

jobs:
  regression:
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends bubblewrap poppler-utils tesseract-ocr \
            libreoffice-calc libreoffice-draw libreoffice-impress libreoffice-math libreoffice-writer \
            fonts-crosextra-caladea fonts-crosextra-carlito fonts-liberation
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          pip install -r requirements.txt

      # Reuse follows the content of tasks and settings, so the newest store serves any commit.
      # For an agent of your own, whose code is not watched, add --mka-run="$GITHUB_SHA" below.
      - uses: actions/cache/restore@v4
        with:
          path: mka-results
          key: mka-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: mka-

      - name: Gate on the regression set
        # Less than the job's limit, so that there is time to save the store.
        timeout-minutes: 330
        env:
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          pytest task_suites/ -m regression -n 4 --mka-model=carbon \
            --mka-fail-under=regression=95 --mka-budget=100 \
            --junitxml=reports/junit.xml --mka-html=reports/report.html \
            --mka-markdown="$GITHUB_STEP_SUMMARY"

      # The gate alone decides the job, so these may fail.
      - uses: actions/cache/save@v4
        if: always()
        continue-on-error: true
        with:
          path: mka-results
          key: mka-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        continue-on-error: true
        with:
          name: mka-reports-${{ github.run_attempt }}
          path: reports

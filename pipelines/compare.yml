# A comparison. Copy this file and pass it as --pipeline to add stages of your own, for example
#   generate: {run: make proto, needs: [environment]}
# with `generate` among the needs of `build`. All but environment, focus and confirm run once for each side.
stages:
  checkout: {uses: checkout}
  environment: {uses: environment, needs: [checkout]}
  build: {uses: build, needs: [environment]}
  focus: {uses: focus, needs: [build]}
  survey: {uses: survey, needs: [focus]}
  # Follows the survey as it runs, and adds the stages that repeat the tests that differ.
  confirm: {uses: confirm, needs: [focus], priority: 10}

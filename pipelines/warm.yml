# Fills the cache: runs the base once, to learn what each test reaches.
stages:
  checkout: {uses: checkout}
  environment: {uses: environment, needs: [checkout]}
  build: {uses: build, needs: [environment]}
  reach: {uses: reach, needs: [build]}

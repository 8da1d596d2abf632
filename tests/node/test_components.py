"""React components in a simulated DOM."""

import json

import pytest

from tests.support.project import Project
from tests.support.tools import require

REACT = {
    "react": "19.1.0",
    "react-dom": "19.1.0",
    "@testing-library/dom": "10.4.0",
    "@testing-library/react": "16.3.0",
    "@testing-library/jest-dom": "6.6.3",
}
FILES = {
    "src/rate.js": "export const rate = () => <<2|3>>;",
    "src/Price.jsx": """
        import { useState } from 'react';
        import { rate } from './rate';
        export function Price() {
          const [count, setCount] = useState(1);
          return <button onClick={() => setCount(count + 1)}>{count * rate() * 100}</button>;
        }
    """,
    "src/Price.test.jsx": """
        import { fireEvent, render, screen } from '@testing-library/react';
        import { Price } from './Price';
        test('is shown', () => {
          render(<Price />);
          fireEvent.click(screen.getByRole('button'));
          expect(screen.getByRole('button')).toBeInTheDocument();
        });
    """,
}
JEST = {
    "scripts": {"test": "jest"},
    "jest": {"testEnvironment": "jsdom", "setupFilesAfterEnv": ["@testing-library/jest-dom"]},
    "babel": {"presets": ["@babel/preset-env", ["@babel/preset-react", {"runtime": "automatic"}]]},
    "devDependencies": REACT
    | {"jest": "29.7.0", "jest-environment-jsdom": "29.7.0"}
    | {"@babel/preset-env": "7.26.0", "@babel/preset-react": "7.26.3"},
}
VITEST = {
    "scripts": {"test": "vitest"},
    "devDependencies": REACT | {"vitest": "3.2.4", "vite": "6.3.5", "jsdom": "26.1.0"},
}
VITEST_SETTINGS = """
    const test = { name: 'dom', globals: true, environment: 'jsdom', setupFiles: ['@testing-library/jest-dom/vitest'] };
    export default { test: { projects: [{ esbuild: { jsx: 'automatic' }, test }] } };
"""


@pytest.mark.thorough
@pytest.mark.parametrize("manifest", [JEST, VITEST], ids=["jest", "vitest"])
def test_a_component_renders_another_price(tmp_path, manifest):
    require("node", "npm")
    files = FILES | {"package.json": json.dumps(manifest), "vitest.config.mjs": VITEST_SETTINGS}
    run = Project(tmp_path).without_python().sides(files).compare()
    assert run.exit_code == 1, run
    assert (run.members("unexpected"), run.findings["tests"]["failingOnBoth"]) == (["Price"], 0), run
    assert "200 -> 300" in run.stdout

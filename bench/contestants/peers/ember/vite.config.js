import { ember, extensions } from '@embroider/vite';
import { babel } from '@rollup/plugin-babel';

export default { plugins: [ember(), babel({ babelHelpers: 'runtime', extensions })] };

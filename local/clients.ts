export const BUCKET = 'game-suite';
export const LOCAL_GAMES_TABLE = 'games';
export const LOCAL_FOLDERS_TABLE = 'folders';
export const REGION = 'us-east-1';
export const CREDENTIALS = { accessKeyId: 'local', secretAccessKey: 'local-secret' };

/**
 * The settings of an SDK client for a local server. All are given, so that the SDK never reads this machine's AWS
 * configuration or credentials.
 */
export function clientConfig(endpoint: string) {
  return {
    endpoint,
    region: REGION,
    credentials: { ...CREDENTIALS },
    forcePathStyle: true,
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    defaultsMode: 'standard',
  } as const;
}
